-- Wears down one side's devices, so that a match of Redoubt in real time ends within a minute.

---@param tick integer
function on_tick(tick)
	if tick >= 1800 and tick % 120 == 0 then
		local devices = GetDevices(2)
		if #devices > 0 then
			DestroyDeviceById(devices[#devices])
		end
	end
end
