DisplayName = { English = L"Bamboo" }
