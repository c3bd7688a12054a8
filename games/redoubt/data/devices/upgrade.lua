Mass = 110
HitPoints = 520
SelectionWidth = 76
SelectionHeight = 76

Sprite = "upgrade"
