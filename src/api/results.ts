export { checkInput, restoreInput } from './row-checks.ts'
