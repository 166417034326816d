//! Every line here is covered by a test, and the tests still miss faults.

/// What it costs, in cents, to ship an order.
pub fn shipping(order_cents: u32, kilos: u32, is_express: bool) -> u32 {
    if order_cents >= 5_000 && !is_express {
        return 0;
    }
    let by_weight = 400 + 50 * kilos;
    if is_express { by_weight * 2 } else { by_weight }
}

#[cfg(test)]
mod tests {
    use super::shipping;

    #[test]
    fn a_large_order_ships_free() {
        assert_eq!(shipping(9_000, 3, false), 0);
    }

    #[test]
    fn a_small_order_pays_by_weight() {
        assert_eq!(shipping(1_000, 3, false), 550);
    }

    #[test]
    fn express_costs_more() {
        assert!(shipping(1_000, 3, true) > shipping(1_000, 3, false));
    }
}
