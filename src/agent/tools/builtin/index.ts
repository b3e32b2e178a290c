import type { Tool } from '../tool.ts'
import { bash } from './bash.ts'
import { edit, read, write } from './files.ts'
import { glob } from './glob.ts'
import { grep } from './grep.ts'

export const BUILTIN_TOOLS: readonly Tool[] = [read, write, edit, bash, glob, grep]
