"""The parameter ledger, the ready-made boards and the sample measurements."""
