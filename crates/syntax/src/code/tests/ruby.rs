use super::Language::Ruby;
use super::declarations::check;
use super::{Within, frozen};

const BODY: Within = Within(Ruby, "def f\n@@\nend\n");
const FILE: Within = Within(Ruby, "@@\n");

#[test]
fn declares_methods_constants_and_attributes() {
    check(
        "a.rb",
        "module A\n class B < C\n  N = -1\n  H = { k: 'v'.freeze, j: true }.freeze\n  S = \"#{N}\"\n  \
         attr_reader :a, :b\n  has_many :posts, through: :no\n  def f?(p)\n   v = 1\n   @x = 2\n  end\n  \
         def self.g; end\n  alias h g\n end\nend\n",
        "Type A, Type A.B, Constant A.B.N=-1, Constant A.B.H, Member A.B.H.k, Member A.B.H.j=true, \
         Constant A.B.S, Member A.B.a, Member A.B.b, Member A.B.posts, Function A.B.f?, \
         Member A.B.x=2, Function A.B.g, Function A.B.h",
    );
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a; b", "a # why\n=begin\n=end\nb"),
        ("g('a',[1,],)", "g(\n  \"a\",\n  [ 1 ]\n)"),
        ("if a then b end", "if a\n  b\nend"),
        ("a.b.c", "a\n  .b\n  .c"),
        ("g(<<~A)\n a\n  b\nA", "g(<<~A)\n    a\n     b\n  A"),
    ]);
    FILE.same(&[("def f a; end", "def f(a)\nend"), ("def f(); end", "def f\nend")]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("a b", "a\nb"),
        ("a - 1", "a -1"),
        ("a - 1", "a\n- 1"),
        ("a[1]", "a [1]"),
        ("a(1).b", "a (1).b"),
        ("g { |a,| a }", "g { |a| a }"),
        ("'#{a}'", "\"#{a}\""),
        ("\"#{a} b\"", "\"#{a}  b\""),
        ("/a b/", "/a  b/"),
        ("g(<<-A)\n a\nA", "g(<<-A)\n  a\nA"),
        ("g(<<~A)\n a\n b\nA", "g(<<~A)\n a\n  b\nA"),
    ]);
    FILE.differ(&[
        ("A = <<~T.strip\n  a\nT", "A = <<~T.strip\n  b\nT"),
        ("A = [<<S, <<T]\na\nS\nb\nT", "A = [<<S, <<T]\na\nS\nc\nT"),
        ("def f = <<T\na\nT", "def f = <<T\nb\nT"),
        ("A = 1 if b", "A = 1 unless b"),
        ("if a\n def f; end\nend", "if b\n def f; end\nend"),
        ("class << self\n def f; end\nend", "def f; end"),
        ("private def f; end", "def f; end"),
    ]);
}

#[test]
fn reads_what_the_grammar_stumbles_on() {
    FILE.differ(&[("def f(&)\n  g a, &\nend", "def f(&)\n  g a, x\nend")]);
}

#[test]
fn digest_is_frozen() {
    frozen(
        Ruby,
        "def f(a, b: 1)\n  g 'x', <<~T do |c| c + 1 end\n    #{a}\n  T\nend\n",
        "96d8fe4ebdb84402 d8dae2b452c02268",
    );
}
