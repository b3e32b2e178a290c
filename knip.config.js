export default {
  entry: [
    'src/cli/{main,launch}.ts',
    'src/audit/run/{child,absent}.ts',
    'src/realm/guest/globals/polyfills/*.ts',
    'src/**/*.test.ts',
    'test/*.test.ts',
    'conformance/{conformance.test.js,lib/main.mjs}',
    'scripts/*.js',
    'examples/*.js',
  ],
  // Mods are not this package's code: their own engine finds and runs them.
  project: ['src/**', 'test/{*,support/*}.ts', 'scripts/*', 'bench/*.js', 'conformance/{*.js,lib/*}', 'examples/*.js'],
  ignoreExportsUsedInFile: { interface: true, type: true },
}
