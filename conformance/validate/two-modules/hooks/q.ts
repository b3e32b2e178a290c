export const register = on => {}
