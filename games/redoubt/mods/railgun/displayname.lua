DisplayName = { English = L"Railgun" }
