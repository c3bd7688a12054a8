Mass = 110
HitPoints = 520
SelectionWidth = 88
SelectionHeight = 80

Sprite = "factory"
