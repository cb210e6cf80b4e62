// Usage: node validate_glb.js FILE...
// Prints one JSON object: for each file, the errors and warnings of the Khronos validator.
const fs = require("fs");
const validator = require("gltf-validator");

const WARNING = 1;

async function main(files) {
  const errors = {};
  for (const file of files) {
    // No limit on issues, or a flood of hints could end the check before an error.
    const report = await validator.validateBytes(fs.readFileSync(file), { maxIssues: 0 });
    const found = report.issues.messages.filter((message) => message.severity <= WARNING);
    errors[file] = found.slice(0, 5).map((e) => `${e.code} at ${e.pointer}: ${e.message}`);
  }
  console.log(JSON.stringify(errors));
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
