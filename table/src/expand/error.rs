//! Why a rule has no expansion for a call.

use crate::matcher::Refusal;
use crate::model::NodeId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub refusal: Refusal,
    /// Where in the rule's own formula the expansion stopped.
    pub node: Option<NodeId>,
    /// The formula reached a `refuse`, so the call is at fault and the rule is not.
    pub is_deliberate: bool,
}

impl Error {
    pub(super) fn at(node: Option<NodeId>, refusal: Refusal) -> Self {
        Self { refusal, node, is_deliberate: false }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::at(None, refusal)
    }
}
