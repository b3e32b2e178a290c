export function f($) {
  $.fs.list()
}
