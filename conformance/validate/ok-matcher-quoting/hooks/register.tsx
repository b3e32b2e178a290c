const pass = ($, e, next) => next(e)
export const register = on => {
  on(
    'turn.start',
    {
      a: 'a/b',
      b: 'a:b',
      c: 'a@b',
      d: 'a.b',
      e: '1a',
      f: 'a*',
      g: 'a-b',
      h: '-a',
      i: '$a',
      j: '/a',
      k: '1.5',
      l: 'null',
      m: 'undefined',
      'a.b': 1,
      '1': 1,
    },
    pass,
  )
}
