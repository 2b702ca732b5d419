use crate::scratch::Scratch;

const BANNER: &str = r#"class Banner
  def markup(text)
    return '</code><script>document.title = "taken"</script>' if text == '<img src=x>'

    text.to_s.size < 0 ? 1 : 2
  end
end
"#;

#[test]
fn shows_contexts_branches_and_survivors_with_source_as_text() {
    let project = Scratch::with(&[("lib/<b>banner.rb", BANNER)]);
    for command in ["generate", "review"] {
        project.run(&format!("{command} --report out/{command}.html"));
        let page = project.read(&format!("out/{command}.html"));
        assert!(page.contains("&lt;script&gt;document.title"), "{page}");
        assert!(["<script", "<img", "<b>", "<link", "src=\""].iter().all(|markup| !page.contains(markup)), "{page}");
        for part in ["3 of 4 branches", "<li class=\"reached\"", "<li class=\"missed\"", "class=\"survivor\""] {
            assert!(page.contains(part), "no {part} in\n{page}");
        }
        assert_eq!(page.contains("Possible bugs"), command == "generate");
    }
}
