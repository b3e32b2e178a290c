import 'core-js/modules/es.async-disposable-stack.constructor.js'
import 'core-js/modules/es.disposable-stack.constructor.js'
import { collected } from './core-js.ts'

export default collected()
