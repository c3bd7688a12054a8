Priority = 8
Selectable = true
Category = "Balance"
