//! An engine that only says hello, declaring the phases that follow its name on the command line.

use quiver_protocol::MARKER;
use serde_json::json;

pub fn serve(phases: &[String]) -> std::io::Result<()> {
    for request in std::io::stdin().lines() {
        request?;
        println!(
            "{MARKER}{}",
            json!({"protocol": 1, "name": "declared", "version": "1", "phases": phases})
        );
    }
    Ok(())
}
