Mass = 110
HitPoints = 520
SelectionWidth = 84
SelectionHeight = 72

Sprite = "workshop"
