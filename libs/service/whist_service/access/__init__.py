"""Who a caller is, and how much they may do."""
