Mass = 130
HitPoints = 900
SelectionWidth = 72
SelectionHeight = 46

Sprite = "sandbags"
DestroyEffect = "thud"
