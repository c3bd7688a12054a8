Priority = 5
Selectable = true
Category = "Game mode"
