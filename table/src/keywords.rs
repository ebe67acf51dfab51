//! The one way to declare an enum whose variants are words, of a table or of LLVM's text.

/// Declares a public enum, with `ALL`, `name` and `from_name`.
///
/// ```
/// dxtab_table::keywords! {
///     /// Which way to round.
///     Rounding {
///         Up "up",
///         Down "down",
///     }
/// }
/// assert_eq!(Rounding::from_name("up"), Some(Rounding::Up));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(
                #[doc = concat!("`", $word, "`\n")]
                $(#[$doc])*
                $variant,
            )*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word for it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The variant with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
