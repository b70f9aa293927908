//! The definitions of Rust files, as `syn` parses them and `prettyplease` prints them.
//!
//! Neither shares code with holo's grammar or its rules of formatting.

use std::path::Path;

use anyhow::Result;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Expr, ForeignItem, Ident, ImplItem, Item, Meta, ReturnType, Stmt, TraitItem, Type,
    TypeParamBound,
};

use super::{Definitions, Files};
use crate::rot::{git, output};

/// The Rust files that git tracks under `root`.
pub(in crate::rot) fn read(root: &Path) -> Result<Files> {
    let listing = output(git(root).args(["ls-files", "-z", "*.rs"]))?;
    let paths = listing.split_terminator('\0').filter(|path| !root.join(path).is_symlink());
    let file = |path: &str| {
        let source = String::from_utf8(fs_err::read(root.join(path))?).ok();
        Ok((path.to_owned(), source.and_then(|source| definitions(&source))))
    };
    paths.map(file).collect()
}

fn definitions(source: &str) -> Option<Definitions> {
    let mut file = syn::parse_file(source).ok()?;
    Normalizer.visit_file_mut(&mut file);
    let mut collector = Collector::default();
    collector.under(&file.attrs, |this| this.visit_file(&file));
    (collector.unprinted == 0).then_some(collector.found)
}

/// Drops documentation, parentheses and the braces of a closure that has one expression, and sorts
/// the lists in a `use`. The printer puts back the parentheses that are needed.
struct Normalizer;

impl VisitMut for Normalizer {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes
            .retain(|attribute| !matches!(&attribute.meta, Meta::NameValue(pair) if pair.path.is_ident("doc")));
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        visit_mut::visit_expr_closure_mut(self, closure);
        if let (ReturnType::Default, Expr::Block(body)) = (&closure.output, &*closure.body)
            && let ([Stmt::Expr(only, None)], None) = (&body.block.stmts[..], &body.label)
        {
            *closure.body = only.clone();
        }
    }

    fn visit_use_group_mut(&mut self, group: &mut syn::UseGroup) {
        visit_mut::visit_use_group_mut(self, group);
        let mut imports = Vec::from_iter(std::mem::take(&mut group.items));
        imports.sort_by_cached_key(|import| import.to_token_stream().to_string());
        group.items.extend(imports);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::Paren(parenthesized) = expression
            && parenthesized.attrs.is_empty()
        {
            *expression = (*parenthesized.expr).clone();
        }
    }
}

#[derive(Default)]
struct Collector {
    /// The names of the definitions and `impl` blocks around.
    scope: Vec<String>,
    /// The trait of the nearest `impl` block.
    implemented: Option<syn::Path>,
    /// The attributes, on what is around, that decide whether it is compiled.
    conditions: Vec<String>,
    found: Definitions,
    /// How many definitions the printer could not be given.
    unprinted: usize,
}

impl Collector {
    /// Visits what is within something that has these attributes.
    fn under(&mut self, attributes: &[Attribute], within: impl FnOnce(&mut Self)) {
        let outer = self.conditions.len();
        let decides = |attribute: &&Attribute| {
            ["cfg", "ignore", "test"].iter().any(|name| attribute.path().is_ident(name))
        };
        let conditions = attributes.iter().filter(decides);
        self.conditions
            .extend(conditions.map(|attribute| attribute.meta.to_token_stream().to_string()));
        within(self);
        self.conditions.truncate(outer);
    }

    /// Records `name`, if there is one, as `item`, and visits what is within it.
    fn define(
        &mut self,
        name: Option<&Ident>,
        item: &impl ToTokens,
        within: impl FnOnce(&mut Self),
    ) {
        let Some(name) = name else { return within(self) };
        self.scope.push(name.to_string());
        match syn::parse2(item.to_token_stream()) {
            Ok(file) => self
                .found
                .entry(self.scope.join("."))
                .or_default()
                .push(self.conditions.concat() + &prettyplease::unparse(&file)),
            Err(_) => self.unprinted += 1,
        }
        within(self);
        self.scope.pop();
    }
}

impl Visit<'_> for Collector {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Macro(item) => item.ident.as_ref(),
            Item::Mod(item) => Some(&item.ident),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Union(item) => Some(&item.ident),
            _ => None,
        };
        let attributes: &[_] = match item {
            Item::Const(item) => &item.attrs,
            Item::Fn(item) => &item.attrs,
            Item::ForeignMod(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            Item::Mod(item) => &item.attrs,
            Item::Trait(item) => &item.attrs,
            _ => &[],
        };
        self.define(name, item, |this| {
            this.under(attributes, |this| visit::visit_item(this, item));
        });
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        self.scope.push(type_name(&block.self_ty));
        for item in &block.items {
            self.implemented = block.trait_.as_ref().map(|(_, path, _)| path.clone());
            self.visit_impl_item(item);
        }
        self.scope.pop();
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let name = match item {
            ImplItem::Const(item) => Some(&item.ident),
            ImplItem::Fn(item) => Some(&item.sig.ident),
            ImplItem::Type(item) => Some(&item.ident),
            _ => None,
        };
        let implemented = self.implemented.take().map(|path| quote!(#path for));
        let block = quote!(impl #implemented T { #item });
        let attributes = if let ImplItem::Fn(method) = item { &method.attrs[..] } else { &[] };
        self.define(name, &block, |this| {
            this.under(attributes, |this| visit::visit_impl_item(this, item));
        });
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        let name = match item {
            TraitItem::Const(item) => Some(&item.ident),
            TraitItem::Fn(item) => Some(&item.sig.ident),
            TraitItem::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.define(name, &quote!(trait T { #item }), |this| visit::visit_trait_item(this, item));
    }

    fn visit_foreign_item(&mut self, item: &ForeignItem) {
        let name = match item {
            ForeignItem::Fn(item) => Some(&item.sig.ident),
            ForeignItem::Static(item) => Some(&item.ident),
            ForeignItem::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.define(name, &quote!(extern "C" { #item }), |_| {});
    }
}

/// The name by which the methods of a type are cited: `Vec` for `&'a std::vec::Vec<T>`.
fn type_name(ty: &Type) -> String {
    let last = |path: &syn::Path| path.segments.last().map(|segment| segment.ident.to_string());
    let name = match ty {
        Type::Path(ty) => last(&ty.path),
        Type::Ptr(ty) => Some(type_name(&ty.elem)),
        Type::Reference(ty) => Some(type_name(&ty.elem)),
        Type::TraitObject(ty) => match Vec::from_iter(&ty.bounds)[..] {
            [TypeParamBound::Trait(only)] => last(&only.path),
            _ => None,
        },
        _ => None,
    };
    name.unwrap_or_else(|| ty.to_token_stream().to_string().replace(' ', ""))
}
