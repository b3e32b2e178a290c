export const mark = (is: boolean) => (is ? 'yes' : 'no')
