DisplayName = { English = L"Heavy shells" }
