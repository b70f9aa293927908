//! Compile tests for the table of what each phase's lease may do.
//!
//! Every cell is the same program with one phase and one statement filled in. Each phase and each
//! statement also appears in a cell that compiles, so a cell can fail only for their combination.

macro_rules! cell {
    ($name:ident, $fence:literal, $phase:ident, $statement:literal) => {
        #[doc = concat!("```", $fence, "\nuse holo_cycle::*;")]
        #[doc = concat!("fn phase(lease: &mut ", stringify!($phase), ", child: impl Cycle) {")]
        #[doc = concat!("let _ = ", $statement, ";\n}\n```")]
        struct $name;
    };
}

macro_rules! row {
    ($row:ident $phase:ident: $emit:literal $spawn:literal $share:literal $keep:literal) => {
        mod $row {
            cell!(Read, "", $phase, "lease.own::<u8>(\"k\")");
            cell!(Emit, $emit, $phase, "lease.emit(\"k\", holo_identity::Digest::of(b\"\"))");
            cell!(Spawn, $spawn, $phase, "lease.spawn(child)");
            cell!(Share, $share, $phase, "lease.share(\"k\", &1)");
            cell!(Keep, $keep, $phase, "lease.keep(\"k\", &1)");
        }
    };
}

row!(fit Fit: "compile_fail" "compile_fail" "compile_fail" "compile_fail");
row!(offer Offer: "" "compile_fail" "compile_fail" "compile_fail");
row!(accept Accept: "" "compile_fail" "compile_fail" "compile_fail");
row!(run Run: "compile_fail" "" "compile_fail" "compile_fail");
row!(publish Publish: "compile_fail" "compile_fail" "" "compile_fail");
row!(integrate Integrate: "compile_fail" "compile_fail" "compile_fail" "");

macro_rules! escape {
    ($name:ident, $fence:literal, $statement:literal) => {
        #[doc = concat!("```", $fence, "\nuse holo_cycle::*;")]
        /// trait Anything {}
        /// impl<T> Anything for T {}
        /// struct Holder<'a>(Box<dyn Anything + 'a>);
        /// impl Cycle for Holder<'_> {
        ///     type Output = ();
        ///     fn kind(&self) -> &'static str { "holder" }
        ///     fn run(&mut self, lease: &mut Run) -> Result<(), Halt> {
        #[doc = concat!($statement, ";\nOk(())\n}\n}\n```")]
        struct $name;
    };
}

escape!(ValueIsKept, "", "self.0 = Box::new(lease.cycle())");
escape!(LeaseIsKept, "compile_fail", "self.0 = Box::new(&*lease)");
escape!(ValueGoesToChild, "", "let child = Holder(Box::new(lease.cycle())); lease.spawn(child)?");
escape!(
    LeaseGoesToChild,
    "compile_fail",
    "let child = Holder(Box::new(&*lease)); lease.spawn(child)?"
);
