import { distance } from 'fastest-levenshtein'

/** `; did you mean "x"?` for the known name that is nearest to a misspelt one, or nothing when none is near. */
export function suggestion(name: string, known: readonly string[], prefix = ''): string {
  const distances = known.map(candidate => distance(name.toLowerCase(), candidate.toLowerCase()))
  const least = Math.min(...distances)
  return least <= name.length / 2 ? `; did you mean "${prefix}${known[distances.indexOf(least)]}"?` : ''
}
