// Text that a regular expression matches. The expression is a stranger's, so it is read and never run.
import { type AST, RegExpParser } from '@eslint-community/regexpp'

const MOST_SAMPLES = 12
const LONGEST = 300
/** Tried in this order for a class that says what it leaves out. */
const FILLERS = [...'a1 A-/.']

const SETS = { digit: /\d/, space: /\s/, word: /\w/, any: /./, property: /\p{L}/u }

function holds(node: AST.Node, character: string): boolean {
  const code = character.charCodeAt(0)
  if (node.type === 'Character') return node.value === code
  if (node.type === 'CharacterClassRange') return node.min.value <= code && code <= node.max.value
  if (node.type === 'CharacterSet') return SETS[node.kind].test(character) !== ('negate' in node && node.negate)
  return node.type === 'CharacterClass' && node.elements.some(one => holds(one, character)) !== node.negate
}

/** Not every combination, but each sample of each part once. */
export function zip(parts: readonly (readonly string[])[], separator = ''): string[] {
  const length = Math.max(1, ...parts.map(samples => samples.length))
  return Array.from({ length }, (_, index) =>
    parts
      .map(samples => samples[index % samples.length] ?? '')
      .join(separator)
      .slice(0, LONGEST),
  )
}

function samplesOf(node: AST.Node): string[] {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup':
      return [...new Set(node.alternatives.flatMap(samplesOf))].slice(0, MOST_SAMPLES)
    case 'Alternative':
      return zip(node.elements.map(samplesOf))
    case 'Quantifier': {
      const { element, min, max } = node
      // A gap, as in `push.*--force`, stands between words.
      if (min === 0 && max > 1 && holds(element, ' ') && holds(element, 'a')) return [' ']
      const once = samplesOf(element).map(text => text.repeat(Math.min(Math.max(min, 1), LONGEST)))
      return min > 0 ? once : element.type.endsWith('Group') ? ['', ...once] : ['']
    }
    case 'Character':
      return [String.fromCodePoint(node.value)]
    case 'CharacterClassRange':
      return samplesOf(node.min)
    case 'CharacterClass':
    case 'CharacterSet': {
      const filler = FILLERS.find(character => holds(node, character))
      const first = node.type === 'CharacterClass' && !node.negate && node.elements[0]
      return filler ? [filler] : first ? samplesOf(first) : ['']
    }
    default:
      return ['']
  }
}

/** A sample for each alternative. Lookarounds and backreferences are left out, so a sample may fail to match. */
export function textsMatching(pattern: string, flags = ''): string[] {
  try {
    const modes = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') }
    return samplesOf(new RegExpParser().parsePattern(pattern, 0, pattern.length, modes))
  } catch {
    return []
  }
}
