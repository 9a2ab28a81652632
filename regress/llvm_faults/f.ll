define void @f() "use-sample-profile" {
  ret void
}
