;;;; The entry point:  sbcl --script main.lisp PARENT-PID MODE ARGUMENT...
;;;;
;;;;   plain SOURCE        serve requests with CCGlab loaded as its own launcher loads it
;;;;   build SOURCE FASL   compile CCGlab over the compact chart, with the rest of the driver
;;;;   shards FASL         serve requests with such a build
;;;;
;;;; SOURCE is the user's bin/ccg.lisp. It goes into the package LAB, so in these files every
;;;; name written lab::name is CCGlab's.

(defpackage :lab (:use :common-lisp))
(defpackage :bridge (:use :common-lisp))
(in-package :bridge)

(defvar *folder* (make-pathname :name nil :type nil :defaults *load-truename*))

(defun driver-file (name)
  (make-pathname :name name :type "lisp" :defaults *folder*))

(defun exit-with-parent (parent)
  "Stop as soon as PARENT is gone, even in the middle of a long job."
  (sb-ext:schedule-timer
   (sb-ext:make-timer
    (lambda ()
      (unless (= parent (sb-alien:alien-funcall
                         (sb-alien:extern-alien "getppid" (function sb-alien:int))))
        (sb-ext:exit :code 1 :abort t))))
   0.5 :repeat-interval 0.5))

(defun load-plainly (source)
  ;; CCGlab asks its LALR add-on for a parser while it loads. Python compiles the grammars instead.
  (setf (fdefinition 'lab::make-parser) (constantly '(defun lab::no-text-parser ())))
  (let ((*package* (find-package :lab)))
    (load source :external-format '(:utf-8 :replacement #\?)))
  (dolist (name '("server" "training" "ranking"))
    (load (driver-file name))))

(destructuring-bind (parent mode &rest names) (rest sb-ext:*posix-argv*)
  (exit-with-parent (parse-integer parent))
  (let ((paths (mapcar #'sb-ext:parse-native-namestring names))
        (*standard-output* (make-broadcast-stream)))
    (handler-bind (((or warning sb-ext:compiler-note) #'muffle-warning))
      (cond ((string= mode "plain") (load-plainly (first paths)))
            ((string= mode "shards") (load (first paths)))
            (t (load (driver-file "build"))
               (apply 'build paths)
               (sb-ext:exit))))
    (funcall 'serve sb-sys:*stdin* sb-sys:*stdout*)))
