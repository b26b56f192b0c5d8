//! Keeps the adapter out of a C# game's own build.
//!
//! An SDK project compiles every `.cs` beneath it, which would include the adapter's `Main` and `obj`.

use std::fs;

use anyhow::Result;
use quiver_replay::Error;

const EXCLUSION: &str = r#"<Compile Remove="adapter/**" />"#;

/// Adds the exclusion to each such project in this folder, and names those that it changed.
pub fn exclude_adapter() -> Result<Vec<String>> {
    let mut changed = Vec::new();
    for entry in fs::read_dir(".").map_err(Error::io("read", ".".as_ref()))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if !name.to_lowercase().ends_with(".csproj") {
            continue;
        }
        let project = fs::read(&path).map_err(Error::io("read", &path))?;
        if let Some(text) = str::from_utf8(&project).ok().and_then(with_exclusion) {
            fs::write(&path, text).map_err(Error::io("write", &path))?;
            changed.push(name);
        }
    }
    changed.sort();
    Ok(changed)
}

fn with_exclusion(project: &str) -> Option<String> {
    let is_sdk = project.contains(" Sdk=") || project.contains("<Sdk ");
    let end = project.rfind("</Project>").filter(|_| is_sdk && !project.contains(EXCLUSION))?;
    let newline = if project.contains("\r\n") { "\r\n" } else { "\n" };
    let group = format!("  <ItemGroup>{newline}    {EXCLUSION}{newline}  </ItemGroup>{newline}");
    Some([&project[..end], &group, &project[end..]].concat())
}
