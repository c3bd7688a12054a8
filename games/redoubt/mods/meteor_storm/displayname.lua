DisplayName = { English = L"Meteor storm" }
