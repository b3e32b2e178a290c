import type { Register } from 'claude-code'

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const nothing = () => {}
const cell = (...words: number[]) => (new Uint8Array(Uint32Array.of(...words).buffer) as any).toBase64()

export const register: Register = on => {
  on('ui.render', async ($, e, next) => {
    const { Box, Text, Button, Input, Select, Link, Code, Markdown, Progress, Raster, Image } = $.ui.resolve(e) as any
    const beneath = ['dialog', 'confined'].includes(e.requestId) && (await next(e))
    const nested = (depth: number): any => (depth === 0 ? 'core' : <Box>{nested(depth - 1)}</Box>)
    const size = { columns: 2, rows: 1, alt: 'chart' }

    const trees: Record<string, () => any> = {
      png: () => <Image key="plot" source={{ png: PNG }} {...size} />,
      pixels: () => <Image source={{ rgba: 'AAAAAA==', width: 1, height: 1 }} {...size} />,
      file: () => <Image source={{ file: '/tmp/plot.png', format: 'png' }} {...size} />,
      card: () => (
        <Button key="tile" onPress={nothing}>
          <Box>
            <Text>Sales</Text>
            <Image source={{ png: PNG }} {...size} />
          </Box>
        </Button>
      ),
      hover: () => (
        <Box key="row" hover={{ backgroundColor: 'red' }}>
          <Text hover={{ scope: 'pair', bold: true }}>a</Text>
        </Box>
      ),
      spacing: () => <Box gap="sm" margin={-1} padding={null} />,
      border: () => <Box borderStyle="wavy" borderColor="red" />,
      extras: () => <Button label="Go" color="red" onPress={nothing} />,
      link: () => <Link href="http://example.test/" label="site" />,
      diff: () => <Code source={'@@ -1 +1 @@\n-a\n+b'} format="diff" />,
      'cut-diff': () => <Code source={'@@ -1,5 +1,5 @@\n-a\n+b'} format="diff" startLine={3} />,
      running: () => <Progress label="Waiting" />,
      nearly: () => <Progress label="Copying" value={0.999} />,
      long: () => <Text>{'a'.repeat(100_010)}</Text>,
      deep: () => nested(32),
      dialog: () => (
        <Box>
          <Text>Why it asks</Text>
          {beneath}
        </Box>
      ),

      'not-png': () => <Image source={{ png: 'AAAA' }} {...size} />,
      'short-pixels': () => <Image source={{ rgba: 'AAAA', width: 1, height: 1 }} {...size} />,
      'relative-file': () => <Image source={{ file: 'plot.png', format: 'png' }} {...size} />,
      'no-columns': () => <Image source={{ png: PNG }} {...size} columns={0} />,
      'wide-cell': () => <Raster key="grid" columns={1} rows={1} cells={cell(0x4e00, 0, 0)} />,
      'loose-hover': () => <Text hover={{ bold: true }}>a</Text>,
      escape: () => <Text>{'\x1b[31mred'}</Text>,
      color: () => <Text color="very red!">a</Text>,
      width: () => <Box width="wide" />,
      'inline-button': () => (
        <Text>
          <Button label="Go" onPress={nothing} />
        </Text>
      ),
      'twin-inputs': () => <Box>{[1, 2].map(() => <Input key="name" onSubmit={nothing} />)}</Box>,
      'twin-options': () => <Select key="size" options={[{ value: 'xl' }, { value: 'xl' }]} onSelect={nothing} />,
      'two-scrollers': () => <Box>{[1, 2].map(() => <Box overflowY="scroll" />)}</Box>,
      confined: () => <Box width={9}>{beneath}</Box>,
      'too-deep': () => nested(33),

      hotkey: () => <Button label="Go" hotkey="G" onPress={nothing} />,
      'no-label': () => <Button key="go" onPress={nothing} />,
      'changing-key': () => <Button onPress={nothing}>{3} left</Button>,
      'link-in-button': () => (
        <Button key="go" onPress={nothing}>
          <Link href="https://example.test/" />
        </Button>
      ),
      'no-options': () => <Select key="size" options={[]} onSelect={nothing} />,
      'code-children': () => <Code source="a">b</Code>,
      'links-without-key': () => <Markdown text="a" onLinkPress={nothing} />,
      'no-alt': () => <Image source={{ png: PNG }} columns={1} rows={1} />,
      'string-tag': () => h('div', null),
    }
    try {
      return trees[e.requestId]!()
    } catch {
      return <Text>threw</Text>
    }
  })
}
