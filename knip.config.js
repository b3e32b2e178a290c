export default {
  entry: [
    'src/cli/{main,launch}.ts',
    'src/check/confined/{child,absent}.ts',
    'src/realm/guest/globals/polyfills/*.ts',
    'src/**/*.test.ts',
    'test/*.{test,test-d}.ts',
    'conformance/{conformance.test.js,lib/main.mjs}',
    'scripts/*.js',
    'examples/*.js',
  ],
  // Mods are not this package's code: their own engine finds and runs them.
  project: ['src/**', 'test/{*,support/*}.ts', 'scripts/*', 'bench/*.js', 'conformance/{*.js,lib/*}', 'examples/*.js'],
  // Of the first, only types are imported, and types/claude-code declares them. The rest are fonts, read as files.
  ignoreDependencies: ['claude-code', 'dejavu-fonts-ttf', '@fontsource/unifontex', '@twemoji/svg'],
  ignoreExportsUsedInFile: { interface: true, type: true },
}
