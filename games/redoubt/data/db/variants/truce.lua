-- Four minutes to build before anybody may fire.
TrucePeriodTeam1 = 240
TrucePeriodTeam2 = 240
