Priority = 5
Selectable = true
Category = "Materials"
