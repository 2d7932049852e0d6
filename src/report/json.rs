//! JSON that every reader takes whole.
//!
//! JavaScript, jq and R hold a number as a double, which rounds whole numbers from 2^53 on. Those are written as strings.

use serde_json::Value;

pub(super) fn is_exact_as_double(magnitude: u64) -> bool {
    magnitude < 1 << f64::MANTISSA_DIGITS
}

/// The value on one line. Every report in JSON is written with this, or as a table.
pub(crate) fn json_text(mut value: Value) -> String {
    quote_large_integers(&mut value);
    value.to_string()
}

fn quote_large_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(quote_large_integers),
        Value::Object(members) => members.values_mut().for_each(quote_large_integers),
        Value::Number(number) => {
            let magnitude = number.as_u64().or(number.as_i64().map(i64::unsigned_abs));
            if magnitude.is_some_and(|magnitude| !is_exact_as_double(magnitude)) {
                *value = number.to_string().into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_that_a_double_may_round_are_strings_at_any_depth() {
        let value =
            serde_json::json!({"a": [(1_u64 << 53) - 1, 1_u64 << 53, {"b": i64::MIN}], "c": u64::MAX, "d": 0.5});
        assert_eq!(
            json_text(value),
            r#"{"a":[9007199254740991,"9007199254740992",{"b":"-9223372036854775808"}],"c":"18446744073709551615","d":0.5}"#
        );
    }
}
