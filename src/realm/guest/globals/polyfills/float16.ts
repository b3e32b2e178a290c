import { Float16Array, f16round, getFloat16, setFloat16 } from '@petamoriken/float16'

export default {
  globalThis: { Float16Array },
  Math: { f16round },
  'DataView.prototype': {
    getFloat16(this: DataView, offset: number, littleEndian?: boolean): number {
      return getFloat16(this, offset, littleEndian)
    },
    setFloat16(this: DataView, offset: number, value: number, littleEndian?: boolean): void {
      setFloat16(this, offset, value, littleEndian)
    },
  },
}
