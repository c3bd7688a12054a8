TimeLimit = 600
