"""What both ends of the wire share: errors, conversions to the rules, and secrecy."""
