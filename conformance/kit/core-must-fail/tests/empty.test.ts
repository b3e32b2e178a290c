// A file that declares no test fails.
export {}
