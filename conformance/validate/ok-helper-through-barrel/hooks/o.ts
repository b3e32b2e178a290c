export * from './p'
