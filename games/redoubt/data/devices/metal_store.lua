Mass = 110
HitPoints = 260
SelectionWidth = 76
SelectionHeight = 60

MetalStorageCapacity = 800

Sprite = "store"
