-- A grid square is 50 units and y points down. Times are seconds and angles degrees.

Physics = {
	Gravity = 981,
	-- The share of its speed that a structure loses in a second.
	AirDrag = 0.25,
	GroundFriction = 0.7,
	Limits = {
		StructureSpeed = 4000,
	},
}

View = {
	-- World units from the top of the picture to the bottom, at the closest zoom.
	MinHeight = 400,
}
