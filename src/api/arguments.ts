export { checkCall } from './row-checks.ts'
