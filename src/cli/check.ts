import { audit } from '../check/index.ts'
import { formatAudit } from '../check/print.ts'

export async function checkCommand(dirs: string[], { json }: { json?: boolean }): Promise<void> {
  const report = await audit(dirs.length > 0 ? dirs : ['.'], { run: true, isCheck: true })
  console.log(json ? JSON.stringify(report, null, 2) : formatAudit(report, true))
  for (const { message } of report.errors) console.error(`tickover: ${message}`)
  if (report.errors.length > 0 || report.findings.some(({ severity }) => severity === 'error')) process.exitCode = 1
}
