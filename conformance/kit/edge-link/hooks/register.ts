// The plugins under test are written inside the tests.
export function register() {}
