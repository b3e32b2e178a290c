// In the confined process's bundle this stands in for the parser, a native addon that it may not load, and for the
// painter, whose pictures the audit does not show.
function refuse(): never {
  throw new Error('the confined process takes compiled mods only')
}

export const parseSync = refuse
export const transformSync = refuse
export const visitorKeys = {}
export const loadPainter = async (): Promise<() => string> => () => ''
