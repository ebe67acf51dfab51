//! Why a rule has no expansion for a call.

use crate::error::Error;
use crate::model::NodeId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormulaError {
    pub error: Error,
    /// Where in the rule's own formula the expansion stopped.
    pub node: Option<NodeId>,
    /// The formula reached a `refuse`, so the call is wrong and the rule is not.
    pub is_deliberate: bool,
}

impl FormulaError {
    pub(super) fn at(node: Option<NodeId>, error: Error) -> Self {
        Self { error, node, is_deliberate: false }
    }
}

impl From<Error> for FormulaError {
    fn from(error: Error) -> Self {
        Self::at(None, error)
    }
}
