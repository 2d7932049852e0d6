//! The outcome and winning bites of any position.
