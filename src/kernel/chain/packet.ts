import { decode, encode } from '../../realm/codec.ts'
import { type Parcel, pack, unpack } from '../../realm/parcel.ts'

const UNDECODED = Symbol()

/** A value on its way along the chain. It is decoded, or encoded, only if someone needs the other form. */
export class Packet<T = unknown> {
  #text: string | undefined
  #value: T | typeof UNDECODED

  private constructor(text: string | undefined, value: T | typeof UNDECODED) {
    this.#text = text
    this.#value = value
  }

  static of<T>(value: T): Packet<T> {
    return new Packet(undefined, value)
  }

  static from<T>(data: Parcel): Packet<T> {
    return typeof data === 'string' ? new Packet<T>(data, UNDECODED) : Packet.of(unpack(data) as T)
  }

  get parcel(): Parcel {
    return this.#text ?? pack(this.#value, 'drop')
  }

  get text(): string {
    this.#text ??= encode(this.#value, 'drop')
    return this.#text
  }

  get value(): T {
    if (this.#value === UNDECODED) this.#value = decode(this.#text as string) as T
    return this.#value
  }

  equals(other: Packet | undefined): boolean {
    return other !== undefined && (other === this || other.text === this.text)
  }
}
